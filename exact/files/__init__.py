"""Users' files: tables of cells in any format, and the shoes and the logs that they hold."""
