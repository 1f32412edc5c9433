"""From a request, through its rules and the unmasking loop, to finished maps."""
