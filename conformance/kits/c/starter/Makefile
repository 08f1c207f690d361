POSEWIRE ?= posewire
CFLAGS ?= -O2 -g -Wall -Wextra -Wpedantic -Wshadow

# A fused multiply-add changes the bits of a rotation (ROT-9, ROT-13).
PLUGIN_FLAGS = -std=c99 -ffp-contract=off -fPIC -fvisibility=hidden -shared -I.
SOURCES = $(wildcard *.c)

libcodec.so: $(SOURCES) $(wildcard *.h) posewire/codec.h Makefile
	$(CC) $(PLUGIN_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $(SOURCES) $(LDLIBS) -lm

check: libcodec.so
	$(POSEWIRE) check --plugin ./libcodec.so

clean:
	rm -f libcodec.so

.PHONY: check clean
