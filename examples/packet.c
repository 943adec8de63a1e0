// The program of the tutorial. packet.ll is made from it, in this folder, by
//
//     clang -Oz -gline-tables-only -fdebug-compilation-dir=. -fno-discard-value-names -S -emit-llvm packet.c

struct packet {
    unsigned char *at;
    int length, sum;
};

void put_byte(struct packet *, int);
void flush(struct packet *, int);

void put_size(struct packet *p, unsigned size) {
    put_byte(p, 'S');
    put_byte(p, size >> 24);
    put_byte(p, size >> 16);
    put_byte(p, size >> 8);
    put_byte(p, size);
    flush(p, p->sum + 5);
}

void put_time(struct packet *p, unsigned time) {
    put_byte(p, 'T');
    put_byte(p, time >> 24);
    put_byte(p, time >> 16);
    put_byte(p, time >> 8);
    put_byte(p, time);
    flush(p, p->sum + 5u);
}

void put_offset(struct packet *p, int offset) {
    put_byte(p, 'O');
    put_byte(p, offset >> 24);
    put_byte(p, offset >> 16);
    put_byte(p, offset >> 8);
    put_byte(p, offset);
    flush(p, p->sum + 5);
}

int checksum(const unsigned char *data, int length) {
    int sum = 0;
    for (int i = 0; i < length; i++) {
        if (data[i] == 0)
            break;
        sum = sum * 31 + data[i];
    }
    return sum;
}
