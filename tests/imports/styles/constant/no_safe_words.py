from common.factory import team_dag as make

kept = make("no_safe_words", "ops")
