"""Reading a user's file as a table.

`tables.read_table` finds the kind of file. Delimited text then goes through these steps:

1. `separators` finds what separates the cells, and `rows` splits the lines.
2. `layout` finds where the data begin, below any titles and the `header`.
3. `builder` collects the rows. numpy converts the blocks of lines that are regular (`blocks`).
4. `columns` decides whether each column is numbers or text, and `cells` explains a faulty cell.
"""
