# shellcheck shell=bash disable=SC2329

# From here on, every script is the same. It reads its steps twice, so what is shown is what runs.
yes=false dry_run=false unattended=false findings=''
for option; do
  case $option in
    --yes) yes=true ;;
    --dry-run) dry_run=true ;;
    *) fail "Unknown option $option. There are --yes and --dry-run." ;;
  esac
done
if $yes && [[ ! -t 0 ]]; then unattended=true; fi
if $unattended; then exec </dev/null; fi
export CLOUDSDK_CORE_DISABLE_PROMPTS=1

trap 'echo "Nothing was changed."' EXIT
introduce
number=0
step() { printf '%4d. %s\n' $((number += 1)) "$1"; }
plan

printf '\nChecking that this can work.\n'
checks
[[ $findings != *$'\nProblem: '* ]] || fail 'Put that right, or import again and export a new plan.'
if [[ -z $findings ]]; then
  echo 'The checks found nothing in the way.'
elif $yes || $dry_run; then
  fail 'The review did not show that. Import again, or run this with no option and confirm it.'
fi
if $dry_run; then exit; fi
if ! $yes; then
  printf '\nType "yes" to start: '
  read -r answer || true
  [[ $answer == yes ]] || exit 1
fi

trap 'echo "Stopped in step $number. It is safe to run this again." >&2' EXIT
number=0
step() {
  printf '\n== %d. %s\n' $((number += 1)) "$1"
  "${@:2}"
}
plan
trap - EXIT
printf '\nDone. Import the environment again to check the result.\n'
