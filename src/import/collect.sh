#!/usr/bin/env bash
# Collects one Composer environment into a zip for Rolecall. It only reads.
(
  project=PROJECT
  location=LOCATION
  environment=ENVIRONMENT

  export CLOUDSDK_CORE_PROJECT="$project" CLOUDSDK_CORE_DISABLE_PROMPTS=1
  zip="$PWD/rolecall-$environment-$(date +%Y%m%d-%H%M%S).zip"
  work=$(mktemp -d) && cd "$work" || exit
  trap 'rm -rf "$work"' EXIT

  # Saves what a gcloud command prints. If it is refused, notes why and goes on.
  save() {
    echo "Reading $1"
    gcloud "${@:2}" >"$1" 2>.error </dev/null && return
    why=$(grep -hm1 -e '^ERROR' -e 'error:' "$1" .error | head -1)
    echo "Rolecall skipped $1: ${why:-the command failed}" | tee -a skipped.txt
    rm "$1"
    return 1
  }
  airflow() { save "$1" composer environments run "$environment" --location="$location" "${@:2}"; }
  find_in() { grep -ohsE "$@" | sort -u; }

  software=config.softwareConfig
  save environment.json composer environments describe "$environment" --location="$location" \
    --format="json(name,config.dagGcsPrefix,$software.imageVersion,$software.airflowConfigOverrides,$software.airflowRbacConfig)"
  if grep -qs airflow-1 environment.json; then
    airflow users.txt users list
    airflow dags.txt dags list
  else
    airflow users.json users list -- -o json
    airflow roles.json roles list -- -o json
    airflow permissions.json roles list -- -p -o json
    airflow dags.json dags list -- -o json
  fi

  save iam-project.json projects get-iam-policy "$project" --format=json
  save iam-ancestors.json projects get-ancestors-iam-policy "$project" --format=json
  for bucket in $(find_in 'gs://[^/]+/dags"' environment.json | cut -d/ -f3); do
    save iam-bucket.json storage buckets get-iam-policy "gs://$bucket" --format=json
    mkdir dags
    save dag-files storage rsync "gs://$bucket/dags" dags --recursive \
      --exclude='(?!.*\.(py|zip|airflowignore)$)' || rm -r dags
    rm -f dag-files
  done
  for role in $(find_in '(projects|organizations)/[^/]+/roles/[^"]+' iam-*.json); do
    IFS=/ read -r kind parent _ name <<<"$role"
    save "role-$parent-$name.json" iam roles describe "$name" "--${kind%s}=$parent" --format=json
  done
  for group in $(find_in '"group:[^"/]+' iam-*.json environment.json | cut -d: -f2); do
    save "$group.json" identity groups memberships list --group-email="$group" --view=full --format=json
  done

  python3 -m zipfile -c "$zip" ./* && echo "Drop $zip on Rolecall's Import screen."
  if command -v cloudshell >/dev/null; then cloudshell download "$zip"; fi
)
