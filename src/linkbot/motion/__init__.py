"""Networks that learn movement: training, rehearsal and analysis."""
