# shellcheck shell=bash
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
  grep -E '^\[(\{|\])' <<<"$output" || fail "Airflow printed no listing: $output"
}

# Updates the environment with the flags that follow, unless the keys $1 have the values $2.
configure() {
  local values
  values=$(composer describe --format="value[separator='|']($1)")
  if [[ $values == "$2" ]]; then echo 'That was done already.'; else composer update "${@:3}"; fi
}

exists() { gcloud storage objects describe "gs://$bucket/dags/$1" &>/dev/null </dev/null; }

# Never overwrites a file.
move() {
  if ! exists "$2"; then
    gcloud storage mv --no-clobber "gs://$bucket/dags/$1" "gs://$bucket/dags/$2" </dev/null
  fi
  if exists "$1"; then fail "dags/$2 exists already, so dags/$1 was not moved."; fi
}

# Waits up to half an hour for roles to hold, or to lack, the permissions on standard input.
wait_for() {
  local wanted live left
  wanted=$(cat)
  for _ in {1..30}; do
    live=$(listing roles list -- -p)
    left=$(jq -c --slurpfile live <(printf '%s' "$live") --null-input '
      INDEX($live[0][] | [.name, .resource] + (.action | split(",")[] | [.]); .) as $held
      | inputs | select(($held[[.role, .resource, .action] | tostring] != null) != .held)' <<<"$wanted")
    [[ -n $left ]] || return 0
    printf 'Still waiting for:\n%s\n' "$left" | sed 5q
    sleep 60
  done
  fail 'Airflow has not parsed the change. Look for import errors, then run this again.'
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

# Applies the changes on standard input to the users as they are now, with one import.
change_users() {
  local live users file=data/rolecall-users-$$.json
  live=$(listing users list --)
  users=$(jq --slurpfile live <(printf '%s' "$live") --null-input '
    INDEX($live[0][]; .email) as $users
    | [inputs | . as $change | $users[.email] as $now
      | select($now or .create or .add != [])
      | ($now // .create // error("\(.email) has no user record any more"))
      | {email: $change.email, username, firstname: .first_name, lastname: .last_name,
         roles: (($now.roles // []) - $change.remove + $change.add | unique)}
      | select(.roles != ($now | if . then .roles | unique else null end))
      | if .roles == [] then .roles = ["rolecall-none"] else . end]')
  if [[ $users == '[]' ]]; then echo 'That was done already.' && return; fi
  gcloud storage cp - "gs://$bucket/$file" <<<"$users"
  airflow users import -- "/home/airflow/gcs/$file"
  gcloud storage rm "gs://$bucket/$file" </dev/null
}

by_hand() {
  local answer
  printf '%s\n\nType "done" when it is: ' "$1"
  read -r answer || true
  [[ $answer == 'done' ]] || fail 'Stopped. Run this again to go on from here.'
}
