#!/usr/bin/env bash
# Collects one Composer environment into a zip for Rolecall. It only asks for listings, but Airflow
# does more to answer two of them. "dags list" runs each DAG file's top-level code (before Airflow
# 3), and "users list" syncs the roles, as a restart does (on Airflow 1.10, 2.1 and 3).
(
  project=PROJECT
  location=LOCATION
  environment=ENVIRONMENT

  export CLOUDSDK_CORE_PROJECT="$project" CLOUDSDK_CORE_DISABLE_PROMPTS=1
  zip="$PWD/rolecall-$environment-$(date +%Y%m%d-%H%M%S).zip"
  work=$(mktemp -d) && cd "$work" || exit
  trap 'rm -rf "$work"' EXIT
  echo "Rolecall collected this at $(date -u +%Y-%m-%dT%H:%M:%SZ)" >collected.txt

  # Saves what a gcloud command prints. If it is refused, notes why and goes on.
  save() {
    echo "Reading $1"
    gcloud "${@:2}" >"./$1" 2>.error </dev/null && return
    why=$(grep -hm1 -e '^ERROR' -e 'error:' "./$1" .error | head -1)
    [[ $why == *'no such a group'* ]] && why='the group does not exist, or you may not see its members'
    echo "Rolecall skipped $1: ${why:-the command failed}" | tee -a skipped.txt
    rm -f "./$1"
    return 1
  }
  airflow() { save "$1" composer environments run "$environment" --location="$location" "${@:2}"; }
  find_in() { grep -ohsE "$@" | sort -u; }
  described() { find_in "^ *\"$1\": \"[^\"]*" environment.json | cut -d'"' -f4; }

  software=config.softwareConfig
  save environment.json composer environments describe "$environment" --location="$location" \
    --format="json(name,config.dagGcsPrefix,$software.imageVersion,$software.airflowConfigOverrides,$software.airflowRbacConfig)"
  image=$(described imageVersion)
  # ACTIVITY

  if [[ $image == *-airflow-1.* ]]; then
    airflow users.txt users list
    airflow dags.txt dags list
  else
    airflow users.json users list -- -o json
    airflow roles.json roles list -- -o json
    airflow permissions.json roles list -- -p -o json
    if [[ $image == *-airflow-[3-9]* ]]; then
      # Airflow 3 lists deleted DAGs too, and only is_stale tells them apart.
      airflow dags.json dags list -- --columns dag_id,fileloc,is_stale -o json
    else
      airflow dags.json dags list -- -o json
    fi
  fi

  # Takes all Python, and other files from the smallest up: zips of up to 50 MB and the rest of up
  # to 1 MB, until they fill 100 MB. Names what it leaves out, for Rolecall and for rsync.
  choose_files() {
    python3 - <<'PYTHON'
import json, re
objects = [it for it in json.load(open("dag-files")) if not it.get("timeDeleted")]
room, left_out, folders = 100_000_000, [], set()
for size, name in sorted((int(it["size"]), it["name"]) for it in objects):
    if name.endswith("/") or "/__pycache__/" in name:
        continue
    if not name.endswith((".py", ".airflowignore")):
        if size > min(room, 50_000_000 if name.endswith(".zip") else 1_000_000):
            left_out.append(name)
            continue
        room -= size
    folders.add(name.split("/")[0])
if left_out:
    with open("left-out.txt", "w", encoding="utf-8") as file:
        print("Rolecall left out these files of the bucket:", *sorted(left_out), sep="\n", file=file)
for folder in sorted(folders):
    paths = [name.split("/", 1)[1] for name in left_out if name.startswith(folder + "/")]
    patterns = ["(.*/)?__pycache__/", *(re.escape(path) + "$" for path in paths)]
    with open("." + folder, "w", encoding="utf-8") as file:
        json.dump({"--exclude": patterns}, file, ensure_ascii=False)
    print(folder)
PYTHON
  }
  bucket=$(described dagGcsPrefix | cut -d/ -f3)
  save iam-project.json projects get-iam-policy "$project" --format=json
  save iam-ancestors.json projects get-ancestors-iam-policy "$project" --format=json
  if [[ -n $bucket ]]; then
    save iam-bucket.json storage buckets get-iam-policy "gs://$bucket" --format=json
    if save dag-files storage objects list "gs://$bucket/dags/**" "gs://$bucket/plugins/**" \
      --raw --format='json(name,size,timeDeleted)'; then
      if ! folders=$(choose_files); then
        echo 'Rolecall skipped dag-files: their list could not be read' | tee -a skipped.txt
        folders=''
      fi
      for folder in $folders; do
        mkdir "$folder"
        save "${folder%s}-files" storage rsync "gs://$bucket/$folder" "$folder" --recursive \
          --flags-file=".$folder" || rm -rf "$folder"
      done
    fi
    rm -f dag-files plugin-files
  fi

  for role in $(find_in '(projects|organizations)/[^/]+/roles/[^"]+' iam-*.json); do
    IFS=/ read -r kind parent _ name <<<"$role"
    save "role-$parent-$name.json" iam roles describe "$name" "--${kind%s}=$parent" --format=json
  done

  # Reads a group, and then each group within it, once.
  read_group() {
    local group member
    group=$(tr '[:upper:]' '[:lower:]' <<<"$1")
    if [[ $group == */* ]] || grep -qsxF -- "$group" .groups; then return; fi
    echo "$group" >>.groups
    save "$group.json" identity groups memberships list --group-email="$group" --view=full \
      --format=json || return
    for member in $(python3 -c '
import json, sys
print(*(it["preferredMemberKey"]["id"] for it in json.load(sys.stdin) if it.get("type") == "GROUP"))
' <"./$group.json"); do read_group "$member"; done
  }
  # ROLECALL_GROUPS may name groups that IAM does not, such as those of a policy file.
  for group in ${ROLECALL_GROUPS-} $(find_in '"group:[^"/]+' iam-*.json environment.json | cut -d: -f2); do
    read_group "$group"
  done

  # A zip holds no date before 1980, which reproducible builds give their files.
  find . -exec touch {} +
  python3 -m zipfile -c "$zip" ./* || exit
  echo "Drop $zip on Rolecall's Import screen."
  if command -v cloudshell >/dev/null; then cloudshell download "$zip"; fi
)
