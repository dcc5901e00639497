// Reads a buffer and nothing else: the measure of bandwidth, and the way to empty the L2 cache.

struct alignas(16) Words {
    unsigned a, b, c, d;
};

KERNEL(sweep, 256, 1)
{
    const Words* words = (const Words*)p.data + blockIdx.x * 2048LL + threadIdx.x;
    unsigned bits = 0;
#pragma unroll
    for (int step = 0; step < 8; ++step) {
        const Words next = words[step * 256];
        bits ^= next.a + next.b + next.c + next.d;
    }
    // Almost never true, but the compiler cannot know that and drop the loads.
    if (bits == 0x9e3779b9U)
        *p.sink = bits;
}

/// Varied bits, because memory can be faster on zeros.
KERNEL(fill, 256, 1)
{
    for (int step = 0; step < 32; ++step) {
        const unsigned i = blockIdx.x * 8192 + step * 256 + threadIdx.x;
        ((unsigned*)p.data)[i] = i * 2654435761U;
    }
}
