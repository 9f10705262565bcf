"""What Johnson's pages share: a drawing as a model, its polytopes and its paths."""
