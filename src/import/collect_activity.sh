# shellcheck shell=bash
# script.rs puts what follows the first empty line into collect.sh, where the user asks for it.
declare environment location image

  # Who did what, and who last signed in when. Only Airflow's REST API tells that, and by default
  # only to its Admins. If you have never opened this Airflow, the call registers you as a user.
  # Of each event it keeps who, what, when and which DAG, and not "extra", which may hold secrets.
  read_activity() {
    python3 - "$@" <<'PYTHON'
import json, os, sys, urllib.parse, urllib.request
uri, image = sys.argv[1:]
users_path, events_path = "/auth/fab/v1/users", "/api/v2/eventLogs"
if "-airflow-2" in image:
    users_path, events_path = "/api/v1/users", "/api/v1/eventLogs"

def fetch(path, key, fields, **query):
    rows = []
    while True:
        page = urllib.parse.urlencode({**query, "limit": 100, "offset": len(rows)})
        request = urllib.request.Request(f"{uri}{path}?{page}")
        request.add_unredirected_header("Authorization", "Bearer " + os.environ["TOKEN"])
        with urllib.request.urlopen(request, timeout=120) as reply:
            found = json.load(reply)
        rows += [{field: row.get(field) for field in fields} for row in found[key]]
        if not found[key] or len(rows) >= found["total_entries"]:
            return rows

def write(name, key, rows):
    with open(name, "w") as file:
        json.dump({key: rows, "total_entries": len(rows)}, file)

part = "user-activity.json"
try:
    users = fetch(users_path, "users", ["username", "email", "active", "last_login"])
    write(part, "users", users)
    part, events = "event-log.json", []
    # Person by person, since most of the log is written by tasks.
    for user in users:
        fields = ["event_log_id", "when", "event", "owner", "dag_id"]
        rows = fetch(events_path, "event_logs", fields, owner=user["username"])
        events += [row for row in rows if row["owner"] == user["username"]]
    write(part, "event_logs", sorted(events, key=lambda row: row["event_log_id"]))
except (OSError, ValueError, KeyError) as error:
    print(f"Rolecall skipped {part}: Airflow's REST API, which needs its Admin role, gave: {error}")
    if part != "event-log.json":
        print("Rolecall skipped event-log.json: it is read person by person")
PYTHON
  }
  if save uri composer environments describe "$environment" --location="$location" \
    --format='value(config.airflowUri)'; then
    echo 'Reading the event log, which can take minutes'
    token=$(gcloud auth print-access-token 2>/dev/null </dev/null)
    refusals=$(TOKEN=$token read_activity "$(<uri)" "$image") ||
      refusals='Rolecall skipped event-log.json: reading it failed'
    if [[ -n $refusals ]]; then tee -a skipped.txt <<<"$refusals"; fi
    rm uri
  fi
