"""Text in letters that can be read from the back of a room."""

import numpy as np

from perceptron_lab.arrays import Flags

# Each sheet draws the letters of its key, in order, with a | after each.
SHEETS = {
    "abcdefghijklmnopqrstu": """
   |#  |   |  #|   | ##|   |#  |#| #|#  |# |     |   |   |   |   |   |    |   |   |
   |#  |   |  #| # |#  | ##|#  | |  |#  |# |     |   |   |   |   |   |    | # |   |
 ##|## | ##| ##|# #|###|# #|## |#| #|# #|# |#### |## | # |## | ##|# #| ###|###|# #|
# #|# #|#  |# #|###|#  |# #|# #|#| #|## |# |# # #|# #|# #|# #|# #|## |##  | # |# #|
# #|# #|#  |# #|#  |#  | ##|# #|#| #|# #|# |# # #|# #|# #|# #|# #|#  |  ##| # |# #|
 ##|## | ##| ##| ##|#  |  #|# #|#| #|# #| #|# # #|# #| # |## | ##|#  |### | ##| ##|
   |   |   |   |   |   |## |   | |# |   |  |     |   |   |#  |  #|   |    |   |   |
""",
    "vwxyz0123456789-.:@ ": """
   |     |   |   |   |###| # |###|###|# #|###|###|###|###|###|  | | | #### |  |
   |     |   |   |   |# #|## |  #|  #|# #|#  |#  |  #|# #|# #|  | | |#    #|  |
# #|#   #|# #|# #|###|# #| # |  #| ##|# #|###|###|  #|###|# #|  | |#|# ## #|  |
# #|# # #| # |# #|  #|# #| # |###|  #|###|  #|# #| # |# #|###|##| | |# # ##|  |
# #|# # #| # | ##| # |# #| # |#  |  #|  #|  #|# #| # |# #|  #|  | | |# ### |  |
 # | # # |# #|  #|###|###|###|###|###|  #|###|###| # |###|###|  |#|#|#     |  |
   |     |   |## |   |   |   |   |   |   |   |   |   |   |   |  | | | #### |  |
""",
}
HALVES = np.array(list(" ▀▄█"))  # a cell is two dots high

LETTERS = {
    letter: np.array([list(row.split("|")[k]) for row in sheet.splitlines()[1:]]) == "#"
    for letters, sheet in SHEETS.items()
    for k, letter in enumerate(letters)
}


def dots(text: str) -> Flags:
    """The text as a picture, with a gap after each letter and below them all."""
    return np.hstack([np.pad(LETTERS[letter], (0, 1)) for letter in text.lower()])


def enlarged(lines: list[str], width: int, height: int, ascii: bool) -> list[list[str]]:
    """The rows of cells for each line. There are none if they would not fit."""
    if not set("".join(lines).lower()) <= LETTERS.keys():
        return []
    pictures = [dots(line) for line in lines]
    # One dot is `across` cells wide and `down` half cells high, and is kept nearly square.
    across = width // max(picture.shape[1] for picture in pictures)
    down = min(across, 2 * height // sum(map(len, pictures)))
    across = min(across, down + 1)
    if ascii:  # which has no half blocks
        down -= down % 2
    if not down:
        return []
    pictures = [picture.repeat(down, axis=0).repeat(across, axis=1) for picture in pictures]
    return list(map(as_half_blocks, pictures))


def as_half_blocks(picture: Flags) -> list[str]:
    """A row of cells for each two rows of dots."""
    upper, lower = picture[::2], picture[1::2]
    return ["".join(row) for row in HALVES[upper + 2 * lower]]
