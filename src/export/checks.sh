# shellcheck shell=bash disable=SC2016
# What a script checks before it starts. These follow the helpers, and are picked in the same way.
declare bucket environment findings unattended

# A line starts with "Problem:" if the plan must not run, or "Changed:" if someone has to decide.
report() {
  if [[ -n $1 ]]; then printf '%s\n' "$1" && findings+=$'\n'$1; fi
}

check_programs() {
  local program
  for program; do
    command -v "$program" >/dev/null || fail "This script needs $program, which Cloud Shell has."
  done
}

check_gcloud() {
  local version
  version=$(gcloud version --format=json </dev/null | jq -r '."Google Cloud SDK"')
  ((${version%%.*} >= $1)) ||
    fail "gcloud $version runs no commands on this version of Airflow. It takes $1 or later."
}

# $1 is the version of Airflow, and $2 whether Composer's role bindings are on or off.
# Each override on standard input must have one of its two values.
check_environment() {
  local live found
  live=$(composer describe --format=json)
  found=$(jq -r .state <<<"$live")
  [[ $found == RUNNING ]] || fail "$environment is $found, and takes commands only when RUNNING."
  found=$(jq -r .config.softwareConfig.imageVersion <<<"$live")
  [[ $found == *-airflow-"$1"[.-]* ]] || fail "$environment runs $found, and not Airflow $1."
  found=$(jq -r 'if .config.softwareConfig.airflowRbacConfig.bindings[0] then "on" else "off" end' <<<"$live")
  [[ $found == "$2" ]] || fail "Role bindings have been turned $found since the import."
  found=$(compare "$live" '
    inputs | $live.config.softwareConfig.airflowConfigOverrides[.key] as $now
    | select($now != .from and $now != .to)
    | "Problem: the override \(.key) is \($now | tojson), and was imported as \(.from | tojson)."')
  report "$found"
}

check_bucket() {
  local folder
  folder=$(composer describe --format='value(config.dagGcsPrefix)')
  [[ $folder == "gs://$bucket/dags" ]] || fail "$environment keeps its DAGs in $folder, not in $bucket."
}

# Asks Google which of these permissions you hold on a project or a bucket, which gcloud cannot do.
check_permissions() {
  local url held found request=()
  if [[ $1 != gs://* ]]; then
    url=${CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER:-https://cloudresourcemanager.googleapis.com/}
    request=("${url}v1/projects/$1:testIamPermissions"
      --data "$(jq --null-input '{permissions: $ARGS.positional}' --args "${@:2}")")
  else
    url=${CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE:-https://storage.googleapis.com/storage/v1/}
    request=("${url}b/${1#gs://}/iam/testPermissions?$(printf 'permissions=%s&' "${@:2}")")
  fi
  if held=$(call_google "${request[@]}"); then
    found=$(jq -r --arg on "$1" '($ARGS.positional - (.permissions // []))[]
      | "Problem: you lack \(.) on \($on)."' --args "${@:2}" <<<"$held")
    report "$found"
  else
    echo "Note: your permissions on $1 could not be checked. The steps need: ${*:2}"
  fi
}

# Each person on standard input must hold the roles under "keeps", and may hold the "others".
check_users() {
  local live found
  live=$(listing users list --)
  found=$(compare "$live" '
    INDEX($live[]; .email) as $users
    | inputs | $users[.email] as $now | ($now.roles // []) as $held
    | ($held - .keeps - .others - ["rolecall-none"]) as $new | (.keeps - $held) as $lost
    | if $now == null and .plan == "adds to" then "Problem: \(.email) has no user record."
      elif $now == null and (.plan | IN("creates", "deletes") | not)
      then "Changed: \(.email) has no user record any more, or has one under another address."
      elif $new + $lost == [] then empty
      elif $lost != [] then "Changed: \(.email) has lost \($lost), and now holds \($held)."
      elif .plan == "deletes" then "Problem: \(.email), who is to be deleted, now holds \($new)."
      else "Changed: \(.email) now also holds \($new), and will keep that." end')
  report "$found"
}

# A role that is to be deleted may have only the members on standard input.
check_members() {
  local live found
  live=$(listing users list --)
  found=$(compare "$live" '
    INDEX(inputs; .role) as $roles | $live[] | .email as $email | $roles[.roles[]] // empty
    | select(any(.members[]; . == $email) | not)
    | "Problem: \($email) now holds \(.role), which is to be deleted."')
  report "$found"
}

check_roles_exist() {
  local live found
  live=$(listing roles list --)
  found=$(compare "$live" '
    INDEX($live[]; .name) as $roles | inputs | select($roles[.] == null)
    | "Problem: the role \(.) does not exist."')
  report "$found"
}

# Each role on standard input must have the permissions under "keeps", and may have the "others".
check_roles() {
  local live found
  live=$(listing roles list -- -p)
  found=$(compare "$live" '
    INDEX($live | group_by(.name)[]; .[0].name) as $held
    | inputs | INDEX(.keeps[], .others[]; .) as $known
    | [$held[.role][]? | "\(.action | split(",")[]) on \(.resource)"] as $now
    | ($now | map(select($known[.] == null))) as $new | (.keeps - $now) as $lost
    | if $new + $lost == [] then empty
      elif $lost != [] then "Changed: the role \(.role) has lost \($lost), and gained \($new)."
      elif .plan == "deletes" then "Problem: \(.role), which is to be deleted, now has \($new)."
      else "Changed: the role \(.role) now also has \($new), and will keep that." end')
  report "$found"
}

# Each file on standard input must be in exactly one of its two places.
check_files() {
  local live found
  live=$(gcloud storage objects list "gs://$bucket/dags/**" --raw --format='json(name,timeDeleted)' </dev/null)
  found=$(compare "$live" '
    INDEX($live[] | select(.timeDeleted == null); .name) as $files | inputs
    | if $files[.from] and $files[.to] then "Problem: \(.to) exists already, so \(.from) cannot move."
      elif $files[.from] or $files[.to] then empty
      else "Problem: \(.from) is not in the bucket." end')
  report "$found"
}

check_bindings() {
  local found
  found=$(other_bindings "$1")
  report "$found"
}

check_someone_is_there() {
  if $unattended; then report "Problem: $1 must be done by hand, so run this in a terminal."; fi
}

check_group() {
  if memberships list "$1" --limit=1 --format=none 2>/dev/null; then return; fi
  echo "Note: gcloud cannot list $1 for you, so you may be asked to change it by hand."
  check_someone_is_there "the change to $1"
}
