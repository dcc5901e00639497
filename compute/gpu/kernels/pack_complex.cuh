// Evaluates a real and an imaginary part into a dense complex array.

KERNEL(packComplex, 256, 1)
{
    const unsigned point = blockIdx.x * 256 + threadIdx.x;
    if (point >= p.points)
        return;
    unsigned index[rank];
    locate<-1>(index, p.extent, point);
    double parts[outputs];
    Line(p, index).at(p, index[lineAxis], parts);
    ((Pair<Real>*)p.out)[point] = {(Real)parts[0], (Real)parts[1]};
}
