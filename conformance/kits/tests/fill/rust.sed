/^use posewire_kit/i mod bits; mod identity; mod rotation; mod snapshot; mod table;
s/struct Client()/struct Client(snapshot::Receiver)/
s/new(Client())/new(Client(snapshot::Receiver::new(snapshot::Peer::new(_widths, _names))))/
/to do: give the snapshot/c self.0.receive(_snapshot)
/to do: list/c\
        let floats = |it: posewire_kit::Pose| it.packed.map(rotation::unpack)[..it.count.into()].to_vec();\
        self.0.poses().into_iter().map(|(entity, pose)| (entity, floats(pose))).collect()
