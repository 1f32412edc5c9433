"""From a folder of levels to what training needs: the maps, a tile set, and a report on both."""
