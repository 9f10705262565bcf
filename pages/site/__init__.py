"""`maxent-lab publish`: lessons and figures, solved ahead, as a static site."""
