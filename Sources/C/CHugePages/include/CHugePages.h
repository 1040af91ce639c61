// Nothing to call: the linker routes mmap and munmap here when it is given --wrap.
