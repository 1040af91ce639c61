// The linker routes mmap and munmap here when it is given --wrap.
#include <stddef.h>

// Gets memory ready in the background for the next hash of this size. Without --wrap it does nothing.
void hash_memory_prepare(size_t size);

// Frees what was prepared and no hash has taken.
void hash_memory_release(void);
