"""The joint fit of the causes for which nodes gained links."""
