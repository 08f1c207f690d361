posewire_add_layer(COLD EMBED
  ../kits/c/starter/* ../kits/c/example/*.[ch] ../kits/c/include/posewire/codec.h
  ../kits/csharp/*.cs ../kits/csharp/starter/Adapter.csproj
  ../kits/python/*.py
  ../kits/rust/*.rs ../kits/rust/Cargo.toml
  ../kits/typescript/*.ts ../kits/typescript/*.json)
