import { codec } from "./codec.js";
import { serve } from "./posewire/serve.js";

await serve(codec);
