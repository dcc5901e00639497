#pragma once

#include "compute/io/tables/sample_table.h"

namespace halocline {

/// A .bed file, with the .bim and the .fam beside it. Throws Error.
SampleTable readPlinkBed(const std::filesystem::path& path);

/// From the contents of the three.
SampleTable parsePlinkBed(const std::filesystem::path& path, std::string bed, const std::string& bim,
                          const std::string& fam);

/// A .raw file names each SNP with its counted allele, as "rs1_A", and holds that allele's count. This labels its
/// genotypes as those of a .bed file are, and leaves any other table as it is.
void labelPlinkGenotypes(SampleTable& table);

} // namespace halocline
