"""Elo, the official rank: replayed in journal order, and never rounded."""

INITIAL_ELO = 1000
K_FACTOR = 32


class Ladder:
    """Ratings and points as they stand."""

    def __init__(self, ratings: dict[str, float] | None = None) -> None:
        self.ratings = dict(ratings or {})
        self.points: dict[str, int] = {}

    def play(self, model_a: str, model_b: str, winner: str | None) -> tuple[dict[str, float], dict[str, float]]:
        """Count one match, and give both ratings before and after. Without a winner nothing moves."""
        rating_a = self.ratings.setdefault(model_a, INITIAL_ELO)
        rating_b = self.ratings.setdefault(model_b, INITIAL_ELO)
        if winner is not None:
            expected = 1 / (1 + 10 ** ((rating_b - rating_a) / 400))
            won = 1 if winner == model_a else 0
            self.ratings[model_a] = rating_a + K_FACTOR * (won - expected)
            self.ratings[model_b] = rating_b + K_FACTOR * ((1 - won) - (1 - expected))
            self.points[winner] = self.points.get(winner, 0) + 1
        after = {model_a: self.ratings[model_a], model_b: self.ratings[model_b]}
        return {model_a: rating_a, model_b: rating_b}, after
