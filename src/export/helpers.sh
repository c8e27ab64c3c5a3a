# shellcheck shell=bash disable=SC2016
# A script takes from here only the functions that it calls. Each calls only those above it.
declare project location environment bucket

fail() {
  printf '%s\n' "$1" >&2
  exit 1
}

composer() {
  gcloud composer environments "$1" "$environment" --project="$project" --location="$location" \
    "${@:2}" </dev/null
}

airflow() { composer run "$@"; }

# Takes an error that matches $1 to mean that the step was done already.
unless() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  printf '%s\n' "$output"
  ((status == 0)) || grep -Eq -- "$1" <<<"$output" || return "$status"
  ((status == 0)) || echo 'That was done already.'
}

# The JSON that an Airflow command prints, without the log lines around it.
listing() {
  local output
  output=$(airflow "$@" -o json) || fail "$output"
  grep -E '^\[(\{.*\})?\][[:space:]]*$' <<<"$output" ||
    fail "Airflow printed no whole listing: ${output:0:500}"
}

# Runs the jq program $2 on the rows of standard input, with the JSON $1 as $live.
compare() {
  jq --null-input --raw-output --slurpfile given <(printf '%s' "$1") "\$given[0] as \$live | $2"
}

# Updates the environment with the flags that follow, unless the keys $1 have the values $2.
configure() {
  local values
  values=$(composer describe --format="value[separator='|']($1)")
  if [[ $values == "$2" ]]; then echo 'That was done already.'; else composer update "${@:3}"; fi
}

exists() {
  local output
  output=$(gcloud storage objects describe "gs://$bucket/$1" 2>&1 </dev/null) && return
  [[ $output == *'not found: 404'* ]] || fail "$output"
  return 1
}

# "mv --no-clobber" succeeds even where it moves nothing.
confirm_move() {
  if exists "dags/$1"; then fail "dags/$2 exists already, so dags/$1 was not moved."; fi
}

# Never overwrites a file.
move() {
  if ! exists "dags/$2"; then
    gcloud storage mv --no-clobber "gs://$bucket/dags/$1" "gs://$bucket/dags/$2" </dev/null
  fi
  confirm_move "$1" "$2"
}

# Waits for roles to hold, or to lack, the permissions on standard input. It looks 30 times.
wait_for() {
  local wanted live left
  wanted=$(cat)
  for _ in {1..30}; do
    if live=$(listing roles list -- -p); then
      left=$(compare "$live" '
        INDEX($live[] | [.name, .resource] + (.action | split(",")[] | [.]); .) as $held
        | inputs | select(($held[[.role, .resource, .action] | tostring] != null) != .held)
        | tojson' <<<"$wanted")
      [[ -n $left ]] || return 0
      printf 'Still waiting for:\n%s\n' "$left" | sed -n 1,5p
    else
      echo 'The roles could not be listed this time.'
    fi
    sleep 60
  done
  fail 'Airflow has not shown the change. Look for import errors, then run this again.'
}

# "users create" does nothing for a record that exists, so that one gets the role $2 by itself.
register() {
  local output status=0
  output=$(airflow users create -- "${@:3}" 2>&1) || status=$?
  printf '%s\n' "$output"
  if ((status != 0)) || [[ $output == *'already exist'* ]]; then
    echo "If $1 has a record already, it keeps the roles that it has."
    unless 'is already a member of' airflow users add-role -- --email="$1" --role="$2"
  fi
}

discard() {
  if gcloud storage rm "gs://$bucket/$1" </dev/null; then return; fi
  echo "Make sure that gs://$bucket/$1 is gone: it holds people's addresses." >&2
}

# Applies the changes on standard input to the users as they are now, with one import.
# Its file leaves the bucket again, however the import ends.
change_users() (
  file=data/rolecall-users-$$.json
  live=$(listing users list --)
  users=$(compare "$live" '
    INDEX($live[]; .email) as $users
    | [inputs | . as $change | $users[.email] as $now
      | select($now or .create or .add != [])
      | ($now // .create // error("\(.email) has no user record any more"))
      | {email: $change.email, username, firstname: .first_name, lastname: .last_name,
         roles: (($now.roles // []) - $change.remove + $change.add | unique)}
      | select(.roles != ($now | if . then .roles | unique else null end))
      | if .roles == [] then .roles = ["rolecall-none"] else . end]')
  if [[ $users == '[]' ]]; then echo 'That was done already.' && exit; fi
  trap 'discard "$file"' EXIT
  gcloud storage cp - "gs://$bucket/$file" <<<"$users"
  airflow users import -- "/home/airflow/gcs/$file"
)

# Calls one of Google's APIs as gcloud's account, with these arguments for curl.
call_google() {
  local token reply
  token=$(gcloud auth print-access-token 2>/dev/null </dev/null) || true
  reply=$(curl --silent --show-error --max-time 60 --write-out '\n%{http_code}' --header @- \
    --header 'Content-Type: application/json' "$@" <<<"Authorization: Bearer $token") || exit
  [[ $reply == *$'\n'200 ]] || fail "Google answered: $reply"
  printf '%s\n' "${reply%200}"
}

# Applies the changes on standard input to the role bindings. The API takes only the whole list and
# has no etag, so the list is read just before. It never turns role bindings on or off.
change_role_bindings() {
  local live body operation url=${CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPOSER:-https://composer.googleapis.com/}
  url+=v1/projects/$project/locations/$location/environments/$environment
  live=$(call_google "$url")
  body=$(compare "$live" '
    ([$live.config.softwareConfig.airflowRbacConfig.bindings[]? | {role, member: .members[]?}] | unique) as $now
    | [inputs] | map(select(.held) | del(.held)) as $add | map(select(.held | not) | del(.held)) as $remove
    | $now - $remove + $add | unique
    | if $now == [] or . == [] then error("That would turn role bindings on or off.") else . end
    | select(. != $now) | group_by(.role) | map({role: .[0].role, members: map(.member)})
    | {config: {softwareConfig: {airflowRbacConfig: {bindings: .}}}}')
  if [[ -z $body ]]; then echo 'That was done already.' && return; fi
  operation=$(call_google "$url?updateMask=config.software_config.airflow_rbac_config" \
    --request PATCH --data-binary @<(printf '%s' "$body") | jq -r .name)
  gcloud composer operations wait "$operation" </dev/null
}

# The IAM policy of a bucket or a project.
iam_policy() {
  case $1 in
    gs://*) gcloud storage buckets get-iam-policy "$1" --format=json ;;
    *) gcloud projects get-iam-policy "$1" --format=json ;;
  esac </dev/null
}

# Names each member on standard input who holds their role under none of the row's conditions.
other_bindings() {
  local live
  live=$(iam_policy "$1") || exit
  compare "$live" '
    inputs | . as $row | $live.bindings[]? | select(.role == $row.role)
    | select(any(.members[]; ascii_downcase == ($row.member | ascii_downcase)))
    | (.condition | if . then {title, expression, description: (.description // "")} else . end)
    | select(IN($row.conditions[]) | not)
    | "Problem: \($row.member) holds \($row.role) "
      + if . then "under a condition that was not imported: \(tojson)" else "with no condition." end'
}

# Runs the removal that follows $1, then looks whether it worked: gcloud also says "not found" when
# only the binding's condition has changed.
unbind() {
  local output left
  output=$("${@:2}" 2>&1 </dev/null) || [[ $output == *'Policy binding with '*' not found'* ]] ||
    fail "$output"
  left=$(other_bindings "$1")
  [[ -z $left ]] || fail "$left"
  echo 'The binding is gone.'
}

by_hand() {
  local answer
  printf '%s\n' "$@"
  printf '\nType "done" when it is: '
  read -r answer || true
  [[ $answer == 'done' ]] || fail 'That step is not done.'
}

memberships() {
  gcloud identity groups memberships "$1" --group-email="$2" --project="$project" --quiet "${@:3}" \
    </dev/null
}

# Adds ($1 is "add") or deletes the member $3 of the group $2. Where that fails, it asks for $4.
# gcloud reports a refusal as "no such membership", so only the list of members proves anything.
change_group() {
  local members needed=add
  if members=$(memberships list "$2" --format='value(preferredMemberKey.id)'); then
    if grep -qixF -- "$3" <<<"$members"; then needed=delete; fi
    if [[ $1 != "$needed" ]]; then echo 'That was done already.' && return; fi
  fi
  memberships "$1" "$2" --member-email="$3" --format=none || by_hand 'gcloud could not do it.' "$4"
}
