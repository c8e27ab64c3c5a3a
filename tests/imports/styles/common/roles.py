FINANCE = "finance"
READ_ONLY = {"can_read"}


def access_for(team):
    return {team: READ_ONLY | {"can_edit"}, "audit": READ_ONLY}
