"""Writes the files that array_formats_test reads, with the libraries that users write theirs with.

Each holds TABLE, its parity, or PICTURES.
"""

import struct
from pathlib import Path

import h5py
import numpy as np
import scipy.io
import scipy.sparse

HERE = Path(__file__).parent
TABLE = np.array([[1, 2, 3], [4, 0, 6], [7, 8, 10], [0, 11, 100]], dtype=float)
PARITY = TABLE % 2 == 1
PICTURES = np.arange(24, dtype=np.uint8).reshape(4, 2, 3)


def write_numpy() -> None:
    np.save(HERE / "table.npy", TABLE)
    np.save(HERE / "fortran.npy", np.asfortranarray(TABLE))
    np.save(HERE / "pictures.npy", np.asfortranarray(PICTURES))
    np.save(HERE / "complex.npy", TABLE * 1j)
    types = ["<f2", ">f4", ">f8", "i1", "<i2", ">i4", "<i8"]
    signed = {name[-2:]: (-TABLE).astype(name) for name in types}
    unsigned = {name[-2:]: TABLE.astype(name) for name in ["u1", ">u2", "<u4", "<u8"]}
    np.savez_compressed(HERE / "types.npz", parity=PARITY, **signed, **unsigned)
    np.savez(HERE / "labelled.npz", x=TABLE, y=np.arange(4), note="text")


def write_hdf5() -> None:
    with h5py.File(HERE / "table.h5", "w", libver="latest") as file:
        file["x"] = TABLE
    with h5py.File(HERE / "several.h5", "w", libver="latest") as file:
        file.create_dataset("run/table", data=TABLE.astype(">f4"), compression="gzip")
        file["parity"] = PARITY
        file["pictures"] = PICTURES
        file["note"] = "text"


def write_matlab() -> None:
    scipy.io.savemat(HERE / "table.mat", {"x": TABLE, "rate": 2.0, "note": "text"})
    arrays = {
        "counts": TABLE.astype(np.int16),
        "parity": PARITY,
        "pictures": PICTURES,
        "sparse": scipy.sparse.csc_matrix(TABLE),
    }
    scipy.io.savemat(HERE / "several.mat", arrays, do_compression=True)
    # Version 7.3 is HDF5 behind a header, with the axes reversed.
    with h5py.File(HERE / "large.mat", "w", userblock_size=512) as file:
        file["x"] = TABLE.T
        text = h5py.h5t.C_S1.copy()
        text.set_size(6)
        scalar = h5py.h5s.create(h5py.h5s.SCALAR)
        kind = h5py.h5a.create(file["x"].id, b"MATLAB_class", text, scalar)
        kind.write(np.array(b"double"), mtype=text)
    with (HERE / "large.mat").open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(116) + bytes(8) + b"\x00\x02IM")


def write_idx() -> None:
    header = struct.pack(">HBB3I", 0, 0x08, 3, *PICTURES.shape)
    (HERE / "pictures.idx").write_bytes(header + PICTURES.tobytes())
    header = struct.pack(">HBB2I", 0, 0x0D, 2, *TABLE.shape)
    (HERE / "table.idx").write_bytes(header + TABLE.astype(">f4").tobytes())


if __name__ == "__main__":
    write_numpy()
    write_hdf5()
    write_matlab()
    write_idx()
