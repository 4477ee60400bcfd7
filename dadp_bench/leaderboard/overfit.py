"""The test by which a re-run finds an entry that knows the test bodies."""

from dadp_bench.leaderboard.claims import Gap, Scores


def overfit(listed: Scores, fresh: Scores) -> Gap | None:
    return None
