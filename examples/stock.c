// The program of the tutorial's run of opt. It exits with 7. stock.ll is made from it, in this folder, by
//
//     clang -O2 -Xclang -disable-llvm-passes -gline-tables-only -fdebug-compilation-dir=. -fno-discard-value-names \
//         -S -emit-llvm stock.c -o - | opt -S -passes=sroa,simplifycfg -o stock.ll

struct apples { int count; };
struct pears { int count; };

static void add_apples(struct apples *to, int more) { to->count += more; }
static void add_pears(struct pears *to, int more) { to->count += more; }

void restock_apples(struct apples *shelf) { add_apples(shelf, 6); }

__attribute__((noinline)) int restock_pears(struct pears *shelf, struct pears *crate) {
    crate->count = 5;
    add_pears(shelf, 2);
    return crate->count;
}

int main(void) {
    struct pears pears;
    return restock_pears(&pears, &pears);
}
