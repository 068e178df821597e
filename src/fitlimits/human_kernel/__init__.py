"""What people draw and rank: stimuli, kernel learning and rankings. Pure computation."""
