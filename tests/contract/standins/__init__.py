"""Stand-ins for NAO and Webots, with the built-in simulator's NAO behind them."""
