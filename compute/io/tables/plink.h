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

/// In a table that starts with FID and IID, −9 is missing. So are a sex of 0, and a phenotype of 0 among 1 and 2.
void markPlinkMissing(SampleTable& table);

/// The count or the dosage in a genotype's label, such as "2×A".
std::string alleleCountIn(const std::string& label);

} // namespace halocline
