void emit(int);

void row_of_table(int *cells, int row, int column) {
  int index = row * 10 + column;
  if (cells[index] > 0)
    emit(cells[index]);
  emit(index);
}

void row_of_board(int *cells, int row, int column) {
  int index = row * 8 + column;
  if (cells[index] > 0)
    emit(cells[index]);
  emit(index);
}
