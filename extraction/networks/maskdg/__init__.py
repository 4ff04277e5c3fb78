"""MaskDGNets (Zhang et al., 2024). docs/models.md lists the choices that the paper leaves open."""
