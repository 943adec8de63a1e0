struct point { int x; long y; };
int weigh(int);

static int square(int value) { return value * value; }

int sum(struct point *points, int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < i; j++)
      total += square(points[i].x) + weigh(j);
  return total;
}

/* Two loops that read the same, and a warning. */
int twice(int *a, int *b, int *k, int count) {
  for (int i = 0; i < count; i++) a[i] = weigh(count * 3);
  for (int i = 0; i < count; i++) b[i] = weigh(count * 3);
  if (count) return *k;
}
