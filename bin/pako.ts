// Stands in for pako in the bundle. Node's zlib is quicker than pako, and needs no loading.
import { deflateSync, inflateSync } from 'node:zlib';

export default { deflate: deflateSync, inflate: inflateSync };
