fn main() -> std::io::Result<()> {
    posewire_kit::serve::<codec::MyCodec>()
}
