"""A model in its own colours, with the holes that its cut-out materials have."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from toolkit.arrays import Bools, Floats, Ints
from toolkit.mesh import MATERIAL, BaseColor, Mesh
from toolkit.raster.rasterizer import Cull, Fragments, rasterize
from toolkit.textures.sampling import Texture, sample

MOST_LAYERS = 24  # of holes that are seen through. Leaves behind so many others do not show


@dataclass(frozen=True, eq=False)
class Painted:
    mesh: Mesh
    colors: tuple[BaseColor, ...]

    @cached_property
    def _textures(self) -> dict[int, Texture]:
        return {
            index: Texture(one.pixels, repeat=True, nearest=one.nearest, mipmaps=not one.nearest, srgb=True)
            for index, one in enumerate(self.colors)
            if one.pixels is not None
        }

    def materials(self, fragments: Fragments) -> Ints:
        return np.asarray(self.mesh.others[MATERIAL][fragments.corners[0], 0].astype(np.intp))

    def albedo(self, fragments: Fragments) -> Floats:
        """Linear light and alpha, (4, lanes)."""
        materials = self.materials(fragments)
        color = np.array([one.factor for one in self.colors], np.float32).T[:, materials]
        if self.mesh.colors is not None:
            color *= fragments.interpolate(self.mesh.colors.T)
        if self.mesh.uvs is not None and self._textures:
            uv = fragments.interpolate(self.mesh.uvs.T)
            for index in self._textures.keys() & set(np.unique(materials).tolist()):
                lanes = materials == index  # whole quads, since each lies in one triangle
                color[:, lanes] *= sample(self._textures[index], uv[:, lanes])
        return color

    def holes(self, fragments: Fragments) -> Bools:
        cutoffs = np.array([one.cutoff for one in self.colors])[self.materials(fragments)]
        return np.asarray(self.albedo(fragments)[3] < cutoffs if cutoffs.any() else cutoffs > 0)


def solid_layers(
    clip: Floats, triangles: Ints, size: tuple[int, int], cull: Cull, holes: Callable[[Fragments], Bools]
) -> Iterator[Fragments]:
    """The nearest fragments that are no holes, in layers that share no pixel."""
    behind = None
    for _ in range(MOST_LAYERS):
        fragments = rasterize(clip, triangles, size, cull, behind)
        if not len(fragments):
            return
        through = replace(fragments, visible=fragments.visible & holes(fragments))
        yield fragments.without(through.visible)
        if not through.visible.any():
            return
        behind = np.where(through.covered, through.image(fragments.depth[None])[..., 0], np.inf)
