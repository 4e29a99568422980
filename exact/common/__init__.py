"""What every layer shares: errors, exact numbers and TOML files. Nothing about baccarat."""
