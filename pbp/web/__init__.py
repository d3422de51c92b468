"""Every page, by area. The modules beside the areas are what all views share."""
