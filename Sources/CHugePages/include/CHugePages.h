// Nothing to call: the linker routes mmap here when it is given --wrap=mmap.
