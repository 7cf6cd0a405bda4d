/**
 * The query and document files of CNTK's DSSM reader. {@link io.gristmill.format.dssm.DssmReader}
 * serves a pair of them as minibatches, and {@link io.gristmill.format.dssm.DssmWriter} makes one.
 */
@NullMarked
package io.gristmill.format.dssm;

import org.jspecify.annotations.NullMarked;
