"""How large a design, and a sheet made from it, may be."""

SECTIONS = 40
FIELDS = 400  # on the sheet, with each column of a list of rows as one
KEPT = 1500  # sections, fields and conditions, with the removed ones
COLUMNS = 8
ROWS = 60  # in one list on one sheet
SHEET_ROWS = 200  # in all of one sheet's lists
SHEET_TEXT = 100_000  # characters on one sheet
BOXES = 999  # on a track
OUTCOMES = 20  # sets of bands
BANDS = 12
CONDITIONS = 60
NAME = 60
HINT = 300
FORMULA = 200
NUMBER = 9999  # either way, as in the dice notation
TEXT = 500
FORMATTED = 10_000
FORMER_NAMES = 5
FILE_BYTES = 1_000_000
