posewire_add_layer(COLD EMBED ../kits/c/starter/* ../kits/c/include/posewire/codec.h
  ../kits/csharp/Adapter.cs ../kits/csharp/IPoseCodec.cs ../kits/csharp/nuget.config
  ../kits/csharp/starter/Codec.cs ../kits/csharp/starter/Adapter.csproj
  ../kits/python/posewire_adapter.py ../kits/python/starter_adapter.py)
