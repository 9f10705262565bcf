"""The view of bounds on ln Z: mean field, trees and belief propagation as the model cools."""
