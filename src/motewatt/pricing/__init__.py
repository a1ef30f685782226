"""From time per power state to joules, error bars and lifetime: E = V * sum(I_state * t_state)."""

from motewatt.pricing.columns import COLUMNS
from motewatt.pricing.lifetime import Supply
from motewatt.pricing.loading import price_board, pricing_for
from motewatt.pricing.pricing import Pricing

__all__ = ["COLUMNS", "Pricing", "Supply", "price_board", "pricing_for"]
