"""Neural models. Each needs an extra, so nothing here is imported until it is asked for."""
