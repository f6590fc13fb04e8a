// Copies the shim so that it asks for version 0.0.0.0 of each assembly in OpenSim's bin. .NET refuses an assembly that
// is older than the one asked for, and the compiler has no way to ask for less than it saw.
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

var (compiled, bin, unpinned) = (args[0], args[1], args[2]);
byte[] image = File.ReadAllBytes(compiled);
using var reader = new PEReader([.. image]);
MetadataReader metadata = reader.GetMetadataReader();
int table = reader.PEHeaders.MetadataStartOffset + metadata.GetTableMetadataOffset(TableIndex.AssemblyRef);
foreach (AssemblyReferenceHandle handle in metadata.AssemblyReferences)
{
    string name = metadata.GetString(metadata.GetAssemblyReference(handle).Name);
    int row = table + (MetadataTokens.GetRowNumber(handle) - 1) * metadata.GetTableRowSize(TableIndex.AssemblyRef);
    // A row starts with the four numbers of its version.
    if (File.Exists(Path.Combine(bin, $"{name}.dll"))) image.AsSpan(row, 4 * sizeof(ushort)).Clear();
}
File.WriteAllBytes(unpinned, image);
