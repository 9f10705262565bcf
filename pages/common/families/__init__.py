"""What Singh's pages share: a drawing as a family of subsets, with targets."""
