# A seed for the fuzzer, with the folders, groups and people of the small example.
admins: [group:airflow-admins@example.com]
base_role: UserNoDags
teams:
  finance:
    members: [ana@example.com, zoe@example.com]
    readers: [group:data-team@example.com]
    shared_with: [ml]
  ml: {members: ben@example.com}
  legal: {planned: true}
roles:
  on-call:
    like: User
    with: [all on Pools]
    without: [can_delete on DAGs]
    members: [chie@example.com]
exceptions:
  - {who: elena@example.com, role: Viewer, until: 2027-03-31, reason: Incident review}
  - {who: ana@example.com, without: finance}
environments:
  example: {newcomers: Viewer}
  example-data/prod: {per_folder_roles: true}
