# A bare-metal program for a Cortex-M55: vdc compiles the kernel, GCC the rest, and GNU ld links.
#   make run    runs it on QEMU's MPS3 AN547 board

KERNELS ?= ../..
CROSS ?= arm-none-eabi-
VDC ?= vdc

SECTIONS = -ffunction-sections -fdata-sections
CFLAGS = -mcpu=cortex-m55 -mfloat-abi=hard -O2 -g -ffreestanding $(SECTIONS)
# Bare-metal GCC has short enums.
VDCFLAGS = --target mve -fshort-enums -g $(SECTIONS)
OBJECTS = startup.o main.o gain.o

firmware.elf: $(OBJECTS) board.ld
	$(CROSS)ld --fatal-warnings --gc-sections -T board.ld $(OBJECTS) -o $@

%.o %.h: $(KERNELS)/%.c
	$(VDC) compile $< $(VDCFLAGS) -c -o $*.o --header $*.h -MD -MP

startup.o main.o: %.o: %.c
	$(CROSS)gcc $(CFLAGS) -c $< -o $@

main.o: gain.h

run: firmware.elf
	qemu-system-arm -M mps3-an547 -display none -nic none -semihosting -kernel $<

clean:
	rm -f firmware.elf $(OBJECTS) gain.h gain.d

.PHONY: run clean
-include gain.d
